package main

import (
	"errors"
	"io"
	"os"
	"testing"

	"gzsl/core/testkit"
)

func TestInputsAreNeverReplaced(t *testing.T) {
	inNewFolder(t)
	testkit.Check(t, os.CopyFS("data", os.DirFS(plain)))
	succeed(t, "train", "data", "-o", "data/model.gzsl")
	succeed(t, "train", "data", "-o", "data/model.gzsl") // a model beside its data is not data
	write(t, "other", "mine")
	for _, args := range [][]string{
		{"train", "data", "-o", "data/features.csv"},
		{"train", "data", "--captions", "other", "-o", "other"},
		{"train", "data", "--captions", "other", "-o", "m", "--report", "other"},
		{"compare", "data", "--embedding", "other", "--report", "./other"},
		{"evaluate", "data/model.gzsl", "data", "--report", "data/model.gzsl"},
		{"predict", "data/model.gzsl", "data/features.csv", "-o", "data/features.csv"},
		{"predict", "data/model.gzsl", newRows, "--classes", "other", "-o", "other"},
		{"convert", "data", "--to", "csv", "-o", "data", "--force"},
		{"embed", "train", "animals", "--exclude-unseen", "data", "-o", "data/attributes.csv"},
	} {
		testkit.Mentions(t, refuse(t, 1, args...), "one of the input files")
	}
}

func TestConvertReplacesFilesInAFolderOnlyIfForced(t *testing.T) {
	inNewFolder(t)
	write(t, "attributes.csv", "mine")
	testkit.Mentions(t, refuse(t, 1, "convert", plain, "--to", "csv", "-o", "."), "attributes.csv", "--force")
	if read("attributes.csv") != "mine" || listing(".") != "attributes.csv" {
		t.Fatalf("the folder has %s", listing("."))
	}
	succeed(t, "convert", plain, "--to", "csv", "-o", ".", "--force")
	testkit.Mentions(t, read("attributes.csv"), "red fox")
}

func TestFilesAreReplacedTogetherOrNotAtAll(t *testing.T) {
	inNewFolder(t)
	write(t, "first", "old")
	write(t, "second", "old")
	failure := errors.New("the writer failed")
	err := writeFiles(t.Context(), bytesTo("first", []byte("new")), output{"second", func(w io.Writer) error {
		_, err := w.Write(make([]byte, 3<<20))
		return errors.Join(err, failure)
	}})
	if !errors.Is(err, failure) || read("first")+read("second") != "oldold" || listing(".") != "first second" {
		t.Errorf("%v, and the folder has %s", err, listing("."))
	}
}
