package main

import (
	"os"
	"testing"

	"gzsl/core/testkit"
)

func TestNoticesAreCurrent(t *testing.T) {
	want := testkit.Must(notices("../.."))
	testkit.Mentions(t, want, "Zalando", "The Go Authors", "gonum.org/v1/gonum", "go-indexeddb", "mousetrap")
	if string(testkit.Must(os.ReadFile("../../THIRD_PARTY_NOTICES.txt"))) != want {
		t.Error("THIRD_PARTY_NOTICES.txt is out of date: run make notices")
	}
}
