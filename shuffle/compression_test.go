package shuffle

import (
	"testing"
	"time"
)

func TestCompressionFollowsTheDisk(t *testing.T) {
	var p compressionPolicy
	compressedOf100 := func(perByte time.Duration) (n int) {
		for range 100 {
			if p.worthCompressing() {
				n++
				p.record(true, 1000, 500, 3000, 500*perByte)
			} else {
				p.record(false, 1000, 1000, 0, 1000*perByte)
			}
		}
		return n
	}
	if fast, slow := compressedOf100(1), compressedOf100(20); fast > 5 || slow < 90 {
		t.Errorf("compressed %d of 100 spills to a fast disk and %d to a slow one", fast, slow)
	}
}
