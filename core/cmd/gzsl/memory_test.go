//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gzsl/core/testkit"
)

func TestDataLargerThanTheMachineIsRefused(t *testing.T) {
	const rows, features = 4_000_000, 16_000 // 256 GB as float32
	if limit := machineMemory(); limit == 0 || limit > 4*rows*features {
		t.Skip("this machine's memory is unknown, or enough")
	}
	inNewFolder(t)
	header := fmt.Sprintf("{'descr': '|u1', 'fortran_order': False, 'shape': (%d, %d), }", rows, features)
	write(t, "features.npy", fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n", header))
	if os.Truncate("features.npy", 128+rows*features) != nil {
		t.Skip("this disk has no sparse files")
	}
	write(t, "labels.txt", strings.Repeat("1\n2\n3\n4\n", rows/4))
	testkit.Mentions(t, refuse(t, 1, "compare", ".", "--assume", "labels.base=1", filepath.Join(plain, "attributes.csv")), "features.npy", "GB of memory")
}
