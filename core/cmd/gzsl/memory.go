package main

import "github.com/KimMachineGun/automemlimit/memlimit"

// machineMemory is what this process may use: its container's limit, or else the machine's memory. It is 0 if unknown.
func machineMemory() int64 {
	limit, _ := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	return int64(limit)
}
