package intake

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/format"
)

// FromDisk lists files, and the files in folders, for [Open]. Nothing stays open.
func FromDisk(paths ...string) ([]format.File, error) {
	var files []format.File
	for _, root := range paths {
		info, err := os.Stat(root)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fault.New("there is no such file or folder").In(root).Fix("Check the path.")
		case err != nil:
			return nil, err
		case info.IsDir():
			inside, err := filesIn(root)
			if err != nil {
				return nil, err
			}
			files = append(files, inside...)
		case info.Mode().IsRegular():
			files = append(files, format.Windowed(filepath.Base(root), info.Size(), diskFile(root)))
		default:
			return nil, fault.New("this is a pipe or a device, which cannot be read twice").In(root).Fix("Save the data to a file first.")
		}
	}
	return files, nil
}

func filesIn(root string) (files []format.File, err error) {
	const deepest = 4
	absolute, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	folder := strings.TrimLeft(filepath.Base(absolute), "./\\")
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if skip := name != "." && (Litter(name) || strings.Count(name, "/") >= deepest); err != nil || skip || entry.IsDir() {
			if err == nil && skip && entry.IsDir() {
				return fs.SkipDir
			}
			return err
		}
		full := filepath.Join(root, name)
		if info, err := os.Stat(full); err == nil && info.Mode().IsRegular() { // Stat follows links
			files = append(files, format.Windowed(folder+"/"+name, info.Size(), diskFile(full)))
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		return nil, fault.New("the folder holds no data files").In(root).Fix("Put the features and the class descriptions in it.")
	}
	return files, err
}

// diskFile opens its file for each read. Reads are large, and a folder may hold more files than can be open.
type diskFile string

func (name diskFile) ReadAt(p []byte, offset int64) (int, error) {
	file, err := os.Open(string(name))
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return file.ReadAt(p, offset)
}
