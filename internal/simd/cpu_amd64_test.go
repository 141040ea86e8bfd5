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
	requirements := regexp.MustCompile(`// Requires: ([^\r\n]*)`).FindAllStringSubmatch(string(assembly), -1)
	if len(requirements) == 0 {
		t.Fatal("the generator no longer says what each routine requires")
	}
	for _, requirement := range requirements {
		for set := range strings.SplitSeq(requirement[1], ", ") {
			if _, checked := instructionSets[set]; !checked && !onEveryAMD64[set] {
				t.Errorf("the assembly needs %s, which instructionSets lacks", set)
			}
		}
	}
}
