package intake_test

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"gzsl/core/dataset"
	"gzsl/core/format"
	"gzsl/core/format/mat"
	"gzsl/core/format/npy"
	"gzsl/core/intake"
	"gzsl/core/matrix"
	"gzsl/core/survey"
	"gzsl/core/testkit"
)

// folder is files by name.
type folder map[string]string

func (f folder) files() (files []format.File) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		files = append(files, text(name, f[name]))
	}
	return files
}

// scribe writes the truth out by templates, in which a word in braces stands for a row's or a class's value.
type scribe struct{ truth }

func joined(values []float32, pattern, between string) string {
	var cells []string
	for _, v := range values {
		cells = append(cells, fmt.Sprintf(pattern, v))
	}
	return strings.Join(cells, between)
}

func (s scribe) isTest(row int) bool { return !slices.Contains(s.Trainval, row) }

func (s scribe) rows(header, template string, keep func(row int) bool) string {
	lines := []string{strings.NewReplacer("{x}", "f0,f1,f2,f3,f4,f5,f6,f7,f8,f9,f10,f11,f12,f13,f14,f15", "{x }", "f0 f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 f13 f14 f15").Replace(header)}
	for row, x := range s.Features {
		if keep == nil || keep(row) {
			split := map[bool][2]string{false: {"train", "0.0"}, true: {"test", "1.0"}}[s.isTest(row)]
			lines = append(lines, strings.NewReplacer(
				"{row}", fmt.Sprint(row), "{fold}", fmt.Sprint(row%5), "{y}", fmt.Sprint(s.Labels[row]), "{name}", `"`+s.Classes[s.Labels[row]]+`"`, "{split}", split[0], "{test}", split[1],
				"{x}", joined(x, "%g", ","), "{x }", joined(x, "%.4f", " "), "{numpy}", joined(x, "np.float32(%g)", ", "),
			).Replace(template))
		}
	}
	return strings.Join(lines, "\n")
}

func (s scribe) classes(header, template string, order []int) string {
	lines := []string{strings.ReplaceAll(header, "{a}", "furry,swims,striped,flies,large,fast")}
	for _, class := range order {
		lines = append(lines, strings.NewReplacer(
			"{y}", fmt.Sprint(class), "{name}", `"`+s.Classes[class]+`"`, "{a}", joined(s.Attributes[class], "%g", ","),
			"{split}", map[bool]string{false: "seen", true: "unseen"}[slices.Contains(s.Unseen, class)],
		).Replace(template))
	}
	return strings.Join(lines, "\n")
}

var (
	inOrder  = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	resorted = []int{7, 2, 11, 0, 5, 9, 1, 4, 10, 3, 8, 6}
)

// habits returns layouts that must all give the truth. Each gets the plain tables unless it has its own.
func (s scribe) habits() map[string]folder {
	features := func(header, template string) folder { return folder{"features.csv": s.rows(header, template, nil)} }
	isTrain := func(row int) bool { return !s.isTest(row) }
	seen := slices.DeleteFunc(slices.Clone(resorted), func(class int) bool { return slices.Contains(s.Unseen, class) })
	bare, numbered, unsplit := s.rows("{x},split", "{x},{split}", nil), s.rows("{x},label,split", "{x},{y},{split}", nil), s.rows("{x},label", "{x},{name}", nil)
	sums := make([]float32, 6)
	for _, a := range s.Attributes {
		for j := range a {
			sums[j] += a[j]
		}
	}
	return map[string]folder{
		"a class's number beside its name":  features("{x},label,label_encoded,split", "{x},{name},{y},{split}"),
		"many columns about the sample":     features("image_id,file,source,label_idx,label,split,fold,box,{x}", `{row},{row}.jpg,web,{y},{name},{split},{fold},"[1, 2, 3, {row}]",{x}`),
		"a table that starts in column B":   features(",,{x},label,split", ",{row},{x},{name},{split}"),
		"an index in the last column":       features("{x},label,split,", "{x},{name},{split},{row}"),
		"row names without a heading":       features("{x},label,split", "{row},{x},{name},{split}"),
		"a printed data frame":              features("   {x } label split", "{row}  {x } {name} {split}"),
		"flags that became floats":          features("{x},label,is_test", "{x},{name},{test}"),
		"lists of NumPy's scalars":          features("label,split,embedding", `{name},{split},"[{numpy}]"`),
		"tuples":                            features("label,split,embedding", `{name},{split},"({x})"`),
		"printed tensors":                   features("label,split,embedding", `{name},{split},"tensor([{x}], device='cuda:0')"`),
		"spaced numbers in a cell":          features("label,split,embedding", "{name},{split},{x }"),
		"the heading of a series":           {"features.csv": bare, "y.csv": s.rows("0", "{y}", nil), "classes.csv": s.classes("0", "{name}", inOrder)},
		"a heading of the user's own":       {"features.csv": bare, "labels.csv": s.rows("animal", "{name}", nil)},
		"labels along one line":             {"features.csv": bare, "labels.txt": strings.ReplaceAll(strings.TrimSpace(s.rows("", "{y}", nil)), "\n", ","), "classes.txt": s.classes("", "{y}: {name}", inOrder)},
		"numbers of a list sorted its way":  {"features.csv": numbered, "classes.txt": s.classes("", "{name}", inOrder)},
		"a map from labels to names":        {"features.csv": numbered, "label_map.csv": s.classes("label,name", "{y},{name}", resorted)},
		"a sorted list beside a bare array": {"features.csv": numbered, "classes.csv": s.classes("id,name", "{y},{name}", resorted), "attributes.csv": s.classes("", "{a}", inOrder)},
		"class numbers in the last column":  {"attributes.csv": s.classes("name,{a},class_id", "{name},{a},{y}", resorted)},
		"a row of totals":                   {"attributes.csv": s.classes("class,{a}", "{name},{a}", resorted) + "\nTotal," + joined(sums, "%g", ",")},
		"a folder for each part": {
			"features.csv": "", "train/features.csv": s.rows("", "{x}", isTrain), "train/labels.txt": s.rows("", "{name}", isTrain),
			"test/features.csv": s.rows("", "{x}", s.isTest), "test/labels.txt": s.rows("", "{name}", s.isTest),
		},
		"a list of files for each part": {
			"features.csv": s.rows("path,label,{x}", "images/{row}.jpg,{name},{x}", nil), "train.txt": s.rows("", "{row}.jpg", isTrain), "test.txt": s.rows("", "{row}.jpg", s.isTest),
		},
		"unsplit: savetxt's header":       {"features.csv": s.rows("# label {x }", "{y} {x }", nil), "classes.txt": s.classes("", "{name}", inOrder), "unseen.txt": s.classes("unseen", "{name}", s.Unseen)},
		"unsplit: labels first, unheaded": {"features.csv": s.rows("", "{y},{x}", nil), "attributes.csv": s.classes("class,{a},split", "{name},{a},{split}", inOrder)},
		"unsplit: unseen along one line":  {"features.csv": unsplit, "unseen.txt": "émeu, ñandú, zèbre, snow leopard"},
		"unsplit: a split of the classes": {"features.csv": unsplit, "class_split.csv": s.classes("class,split", "{name},{split}", resorted)},
		"unsplit: two tables of classes": {
			"features.csv": unsplit, "attributes.csv": "", "seen_attributes.csv": s.classes(",{a}", "{name},{a}", seen), "unseen_attributes.csv": s.classes(",{a}", "{name},{a}", s.Unseen),
		},
	}
}

func (s scribe) with(own folder) []format.File {
	all := folder{"features.csv": s.rows("label,split,{x}", "{name},{split},{x}", nil), "attributes.csv": s.classes("class,{a}", "{name},{a}", resorted)}
	maps.Copy(all, own)
	maps.DeleteFunc(all, func(_, contents string) bool { return contents == "" })
	return all.files()
}

func TestHabitsOfPandasNumPyAndExcel(t *testing.T) {
	s := scribe{expected(t)}
	for name, own := range s.habits() {
		t.Run(name, func(t *testing.T) {
			d, _, err := read(t, survey.Options{}, s.with(own)...)
			testkit.Check(t, err)
			checkAgainstTruth(t, d, layout{names: "exact", ownTest: strings.HasPrefix(name, "unsplit")})
		})
	}
}

func TestArchivesAndStructsNameTheirPart(t *testing.T) {
	s, files := scribe{expected(t)}, folder{"features.csv": ""}
	var variables []mat.Variable
	for part, rows := range map[string][]int{"train": s.Trainval, "test": slices.Concat(s.TestSeen, s.TestUnseen)} {
		x, y := matrix.Of(120, 16, slices.Concat(s.Features...)).Pick(rows), make([]string, len(rows))
		for i, row := range rows {
			y[i] = s.Classes[s.Labels[row]]
		}
		var out bytes.Buffer
		testkit.Check(t, npy.WriteArchive(&out, npy.Matrix("X", x), npy.Strings("y", y)))
		files[part+".npz"], variables = out.String(), append(variables, mat.Columns(part+".X", x), mat.Strings(part+".y", y))
	}
	for _, own := range []folder{files, {"features.csv": "", "data.mat": string(plainMAT(variables...))}} {
		d, _, err := read(t, survey.Options{}, s.with(own)...)
		testkit.Check(t, err)
		checkAgainstTruth(t, d, layout{names: "exact"})
	}
}

func TestHabitsThatAreRefusedByTheirCause(t *testing.T) {
	s := scribe{expected(t)}
	half := func(odd int) string {
		return s.rows("label,split,{x}", "{name},{split},{x}", func(row int) bool { return row%2 == odd })
	}
	for fact, own := range map[string]folder{
		"pieces of one table": {"features.csv": "", "part-0.csv": half(0), "part-1.csv": half(1)},
		"does not say which":  {"attributes.csv": "", "seen_att.csv": s.classes("", "{a}", inOrder[:8]), "unseen_att.csv": s.classes("", "{a}", inOrder[8:])},
		"this is JSON":        {"attributes.csv": "", "attributes.json": `{"otter": [1, 0]}`},
		"a bzip2 archive":     {"features.csv": "BZh91AY&SY\x00"},
		"a tar archive":       {"features.csv": strings.Repeat("\x00", 257) + "ustar\x00"},
		"label is empty":      {"features.csv": s.rows("label,split,{x}", ",{split},{x}", nil)},
	} {
		_, _, err := read(t, survey.Options{}, s.with(own)...)
		testkit.Refused(t, err, fact)
	}
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	s := scribe{expected(t)}
	files := s.with(folder{"features.csv": s.rows("label,split,{x},age", "{name},{split},{x},{fold}", nil), "more.csv": s.rows("", "{x}", nil)})
	_, found, err := read(t, survey.Options{}, files...)
	testkit.Check(t, err)
	testkit.Mentions(t, strings.Join(found.Notes, "\n"), `Column "age" of features.csv was not used`, "more.csv was not used")

	d, _, err := read(t, survey.Options{Assume: map[string]string{"features.csv:age": "features"}}, files...)
	testkit.Check(t, err)
	rows, err := unlabelled(t, intake.Columns{Count: 17, Names: d.FeatureNames}, files...)
	testkit.Check(t, err)
	testkit.Near(t, "rows to predict, with the column that was kept", rows, d.Features.Data, 0)
}

func TestAccentsMatchHoweverTheyAreComposed(t *testing.T) {
	files := folder{"features.csv": "id,f0,f1\ncafé.jpg,1,2\nthé.jpg,3,4\n", "captions.csv": "image,caption\nthe\u0301.jpg,un the\u0301\ncafe\u0301.jpg,noir\n"}
	p, _, err := testkit.Must(intake.Open(t.Context(), files.files())).Pairs(t.Context(), survey.Options{})
	if testkit.Check(t, err); !slices.Equal(p.Captions.Rows, []int{1, 0}) || p.Captions.Texts[0] != "un thé" {
		t.Errorf("got %+v", p.Captions)
	}
}

func TestFurtherClassesTakeTheModelsSpellingAndOrder(t *testing.T) {
	known := dataset.Classes{Names: []string{"red fox", "otter"}, Attributes: []string{"furry", "swims"}, Descriptions: matrix.Identity[float32](2)}
	files := testkit.Must(intake.Open(t.Context(), folder{"more.csv": "name,Swims,Furry\nRed_Fox,0,1\nseal,1,0.5\nTotal,1,1.5\n"}.files()))
	got, err := files.Classes(t.Context(), known)
	if testkit.Check(t, err); !slices.Equal(got.Names, []string{"red fox", "seal"}) || !slices.Equal(got.Descriptions.Data, []float32{1, 0, 0.5, 1}) {
		t.Errorf("got %+v", got)
	}
}
