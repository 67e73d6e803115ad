package intake

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/format/archive"
	"gzsl/core/format/mat"
	"gzsl/core/format/npy"
	"gzsl/core/format/safetensors"
	"gzsl/core/format/table"
	"gzsl/core/format/xlsx"
	"gzsl/core/matrix"
	"gzsl/core/progress"
)

const (
	maxNesting     = 3    // an .npz in a .zip in a .gz
	maxFiles       = 2000 // that may be data, in all folders and archives
	maxTextColumns = 1000
)

// Files is a set of opened files. It keeps what it has read, so that asking for
// the dataset again with other options is quick. It is not safe for concurrent use.
type Files struct {
	// Name is what the dataset is called.
	Name string
	// MemoryLimit, if set, refuses a dataset that needs more bytes, before it is read.
	MemoryLimit int64

	arrays     []*item
	sheets     []*sheet
	unreadable []unreadable
	kinds      map[string]format.Kind

	features    matrix.F32
	featuresKey string
}

type unreadable struct {
	file string
	err  error
}

// Open reads the headers of files. A file that cannot be read is held against
// the set only if it turns out to be needed.
func Open(ctx context.Context, files []format.File) (*Files, error) {
	f := &Files{kinds: map[string]format.Kind{}}
	if len(files) > 0 {
		f.Name = stem(files[0].Name)
		if folder, _, nested := strings.Cut(files[0].Name, "/"); nested {
			f.Name = folder
		}
	}
	return f, f.addAll(progress.Stage(ctx, "Opening the files"), files, "", 0)
}

// Litter reports whether a file in a folder or an archive is surely not data.
func Litter(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "__MACOSX" || part == "licenses" || strings.HasPrefix(part, ".") || strings.HasPrefix(part, "~$") {
			return true
		}
	}
	base := strings.ToLower(path.Base(name))
	if named, _ := roleByName(stem(base), false, true); path.Ext(base) == ".json" {
		return named.kind == "" || named.kind == ignored // one that is named as data earns its refusal
	}
	return strings.HasPrefix(base, "readme") || strings.HasPrefix(base, "licen") || base == "thumbs.db" || base == "desktop.ini" ||
		slices.Contains([]string{".jpg", ".jpeg", ".png", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".svg", ".pdf", ".html", ".tex", ".md", ".py", ".ipynb", ".m", ".sh", ".gzsl"}, path.Ext(base))
}

func (f *Files) addAll(ctx context.Context, files []format.File, folder string, depth int) error {
	if len(files) > 1 {
		files = slices.DeleteFunc(slices.Clone(files), func(file format.File) bool { return Litter(file.Name) })
	}
	shared := sharedFolder(files)
	for i, file := range files {
		file.Name = path.Join(folder, strings.TrimPrefix(file.Name, shared))
		if _, taken := f.kinds[file.Name]; taken && depth == 0 {
			return fault.New("two of the files have this name").In(file.Name).Fix("Give only one of them.")
		}
		if len(f.kinds) > maxFiles {
			return fault.New("there are more than 2,000 files").Of(fault.TooLarge).Fix("Give only the dataset's files, with all the features in one array or table.")
		}
		if err := f.add(progress.Part(ctx, i, len(files)), file, depth); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			f.unreadable = append(f.unreadable, unreadable{file.Name, fault.InFile(file.Name, err)})
		}
	}
	return nil
}

// sharedFolder is the start of the path that all the files have, with its last slash.
func sharedFolder(files []format.File) string {
	if len(files) == 0 {
		return ""
	}
	shared, _ := path.Split(files[0].Name)
	for _, file := range files {
		for !strings.HasPrefix(file.Name, shared) {
			shared, _ = path.Split(strings.TrimSuffix(shared, "/"))
		}
	}
	return shared
}

func (f *Files) add(ctx context.Context, file format.File, depth int) error {
	kind, err := format.Sniff(file)
	if f.kinds[file.Name] = kind; err != nil {
		return err
	}
	if depth >= maxNesting && (kind == format.Zip || kind == format.Gzip) {
		return fault.New("archives are nested more than three deep").Of(fault.TooLarge).Fix("Unpack them.")
	}
	var arrays []format.Array
	switch kind {
	case format.Gzip:
		if file, err = archive.Gunzip(ctx, file); err != nil {
			return err
		}
		return f.add(ctx, file, depth+1)
	case format.Zip:
		return f.addZip(ctx, file, depth)
	case format.Text:
		return f.addText(ctx, file)
	case format.MAT:
		arrays, err = mat.Open(file)
	case format.Safetensors:
		arrays, err = openSafetensors(file)
	case format.NPY:
		arrays = make([]format.Array, 1)
		arrays[0], err = npy.Open(file)
	}
	if err == nil {
		f.addArrays(file.Name, arrays...)
	}
	return err
}

func (f *Files) addArrays(file string, arrays ...format.Array) {
	for _, a := range arrays {
		f.arrays = append(f.arrays, &item{file: file, name: a.Name, array: a})
	}
}

func (f *Files) addZip(ctx context.Context, file format.File, depth int) error {
	members, err := archive.Unzip(file)
	if err != nil {
		return err
	}
	has := func(suffix string) bool {
		return slices.ContainsFunc(members, func(m format.File) bool { return strings.HasSuffix(m.Name, suffix) })
	}
	switch {
	case has("/data.pkl"):
		return format.Torch()
	case has("xl/workbook.xml"):
		return f.addWorkbook(ctx, file, members)
	case has("content.xml") && has("mimetype"):
		return fault.New("this is an OpenDocument file, which is not read").Of(fault.Unsupported).Fix("Save it as .xlsx, or as CSV UTF-8.")
	case !every(members, func(m format.File) bool { return path.Ext(m.Name) == ".npy" && !strings.Contains(m.Name, "/") }):
		return f.addAll(ctx, members, path.Dir(file.Name), depth+1)
	}
	if len(members) > format.MaxArrays {
		return format.TooManyArrays()
	}
	arrays := make([]format.Array, len(members))
	for i, member := range members {
		if arrays[i], err = npy.Open(member); err != nil {
			return err
		}
		arrays[i].Name = strings.TrimSuffix(member.Name, ".npy")
	}
	f.addArrays(file.Name, arrays...)
	return nil
}

func (f *Files) addWorkbook(ctx context.Context, file format.File, members []format.File) error {
	unpacked := int64(0)
	for _, member := range members {
		unpacked += member.Size
	}
	sheets, err := xlsx.Sheets(file, unpacked)
	for _, s := range sheets {
		if len(sheets) > 1 {
			s.Name = file.Name + ":" + s.Name
		} else {
			s.Name = file.Name
		}
		if err := f.addText(ctx, s); err != nil {
			f.unreadable = append(f.unreadable, unreadable{s.Name, fault.InFile(s.Name, err)})
		}
	}
	return err
}

func (f *Files) addText(ctx context.Context, file format.File) error {
	t, err := table.Open(file, isHeading)
	if err != nil {
		return err
	}
	s := &sheet{Table: t, file: file}
	s.divide(func(int) bool { return false })
	if len(s.aside) > maxTextColumns {
		return fault.New("more than 1,000 of its columns hold text").Of(fault.TooLarge).Fix("Turn the features into numbers, and check the separator and the decimal mark.")
	}
	if s.isOneLineList() {
		rows, err := t.Read(ctx, table.Selection{Numbers: s.block}, 1)
		if err == nil {
			f.addArrays(file.Name, format.FromMatrix(rows.Numbers))
		}
		return err
	}
	// Names may hold commas and spaces, which a list must not be cut at.
	if !s.isList() && (t.HasHeader || !s.named(true).kind.isNameList() || t.Columns[len(t.Columns)-1].Kind != table.Text) {
		f.sheets = append(f.sheets, s)
		return nil
	}
	names, err := table.List(ctx, file)
	if err == nil {
		f.addArrays(file.Name, textArray("", names))
	}
	return err
}

func textArray(name string, texts []string) format.Array {
	return format.Array{Name: name, Shape: []int{len(texts)}, Element: format.String, Strings: func() ([]string, error) { return texts, nil }}
}

// openSafetensors also lists the metadata that are JSON lists of text, as the format has no text tensors.
func openSafetensors(file format.File) ([]format.Array, error) {
	contents, err := safetensors.Open(file)
	if strings.HasPrefix(contents.Metadata["format"], "gzsl-") {
		return nil, fault.New("this is a saved model, not data").Fix(fmt.Sprintf("Give the features, or open the model with: gzsl inspect %s", path.Base(file.Name)))
	}
	for _, key := range slices.Sorted(maps.Keys(contents.Metadata)) {
		var texts []string
		if json.Unmarshal([]byte(contents.Metadata[key]), &texts) == nil && len(texts) > 0 {
			contents.Tensors = append(contents.Tensors, textArray(key, texts))
		}
	}
	return contents.Tensors, err
}
