//go:build unix

package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"gzsl/core/testkit"
)

// roleVariable has the test program stand in for gzsl, in tests that need a process of their own.
const roleVariable = "GZSL_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "gzsl":
		main()
	case "gzsl on a full disk":
		if syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: 1000}) == nil {
			main()
		}
	case "killed while writing":
		_ = writeFiles(context.Background(), output{os.Args[1], func(w io.Writer) error {
			_, _ = w.Write(make([]byte, 3<<20))
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}})
	default:
		m.Run()
	}
}

func process(t *testing.T, role string, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), testkit.Must(os.Executable()), args...)
	command.Env = append(os.Environ(), roleVariable+"="+role)
	return command
}

func TestFullDiskLeavesTheOldFile(t *testing.T) {
	inNewFolder(t)
	write(t, "model.gzsl", "old")
	command := process(t, "gzsl on a full disk", "train", plain, "-o", "model.gzsl")
	printed, _ := command.CombinedOutput()
	testkit.Mentions(t, string(printed), "model.gzsl: it cannot be written", "unchanged")
	if code := command.ProcessState.ExitCode(); code != 1 || read("model.gzsl") != "old" || listing(".") != "model.gzsl" {
		t.Errorf("exited with %d, and the folder has %s", code, listing("."))
	}
}

func TestKillLeavesTheOldFile(t *testing.T) {
	inNewFolder(t)
	write(t, "model.gzsl", "old")
	if err := process(t, "killed while writing", "model.gzsl").Run(); err == nil || !strings.Contains(err.Error(), "killed") {
		t.Fatalf("the process ended with %v", err)
	}
	if read("model.gzsl") != "old" {
		t.Error("the old file was changed")
	}
}

func TestSignalsStopARunCleanly(t *testing.T) {
	inNewFolder(t)
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		command := process(t, "gzsl", "train", "--method", "tfvaegan", "--set", "epochs=1000", "-o", "model.gzsl", "--checkpoints", "off")
		notes := bufio.NewReader(testkit.Must(command.StderrPipe()))
		testkit.Check(t, command.Start())
		testkit.Mentions(t, testkit.Must(notes.ReadString('\n')), "note:") // so it is listening for signals
		testkit.Check(t, command.Process.Signal(signal))
		testkit.Mentions(t, string(testkit.Must(io.ReadAll(notes))), "gzsl: interrupted")
		if _ = command.Wait(); command.ProcessState.ExitCode() != 130 || listing(".") != "" {
			t.Errorf("after %v: %v, and the folder has %q", signal, command.ProcessState, listing("."))
		}
	}
}

func TestWritingKeepsLinksModesAndPipes(t *testing.T) {
	inNewFolder(t)
	write(t, "private", "old")
	testkit.Check(t, os.Symlink("private", "link"))
	testkit.Check(t, syscall.Mkfifo("pipe", 0o600))
	piped := make(chan string)
	go func() { piped <- read("pipe") }()
	testkit.Check(t, writeFiles(t.Context(), bytesTo("link", []byte("new")), bytesTo("pipe", []byte("through"))))
	if mode := testkit.Must(os.Stat("private")).Mode(); read("private") != "new" || mode != 0o600 || <-piped != "through" {
		t.Errorf("the link's file holds %q, with mode %v", read("private"), mode)
	}
}
