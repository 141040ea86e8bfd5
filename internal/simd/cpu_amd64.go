//go:build !purego

package simd

import (
	"maps"
	"slices"

	"golang.org/x/sys/cpu"
)

// instructionSets says whether the processor has each set that the assembly needs, by the generator's name for it.
var instructionSets = map[string]bool{"AVX": cpu.X86.HasAVX, "AVX2": cpu.X86.HasAVX2, "BMI": cpu.X86.HasBMI1, "POPCNT": cpu.X86.HasPOPCNT}

// useAssembly stands for all of them.
var useAssembly = !slices.Contains(slices.Collect(maps.Values(instructionSets)), false)
