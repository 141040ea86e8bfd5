//go:build !purego

package simd

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryInstructionSetThatTheAssemblyNeedsIsChecked(t *testing.T) {
	assembly, err := os.ReadFile("kernels_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	onEveryAMD64 := map[string]bool{"CMOV": true, "MMX+": true, "SSE": true, "SSE2": true}
	requirements := regexp.MustCompile(`// func (\w+).*\s+// Requires: ([^\r\n]*)`).FindAllStringSubmatch(string(assembly), -1)
	if len(requirements) == 0 {
		t.Fatal("the generator no longer says what each routine requires")
	}
	for _, requirement := range requirements {
		for set := range strings.SplitSeq(requirement[2], ", ") {
			_, checked := instructionSets[set]
			_, checkedIfWide := wideInstructionSets[set]
			if !checked && !onEveryAMD64[set] && (!checkedIfWide || !strings.Contains(requirement[1], "Wide")) {
				t.Errorf("%s needs %s, which nothing checks for", requirement[1], set)
			}
		}
	}
}

// withoutWide runs a test on AVX2, if the processor would otherwise use AVX-512.
func withoutWide(test func()) {
	if hasWide {
		hasWide = false
		defer func() { hasWide = true }()
		test()
	}
}
