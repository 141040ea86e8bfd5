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
var useAssembly = hasAll(instructionSets)

// wideInstructionSets are those that the routines with Wide in their names need as well. Processors that have
// VBMI no longer slow their clock for registers of 512 bits.
var wideInstructionSets = map[string]bool{
	"AVX512F": cpu.X86.HasAVX512F, "AVX512BW": cpu.X86.HasAVX512BW, "AVX512VBMI": cpu.X86.HasAVX512VBMI, "AVX512VBMI2": cpu.X86.HasAVX512VBMI2,
}

var hasWide = hasAll(wideInstructionSets)

func useWide() bool { return useAssembly && hasWide }

func hasAll(sets map[string]bool) bool {
	return !slices.Contains(slices.Collect(maps.Values(sets)), false)
}
