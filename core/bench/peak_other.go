//go:build !linux

package main

import "os"

// peakMegabytes is measured on Linux alone.
func peakMegabytes(*os.ProcessState) float64 { return 0 }
