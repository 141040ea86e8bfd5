package columnar

import "runtime"

// cachedTextBytes is about what stays in a processor's own cache.
const cachedTextBytes = 2 << 20

// PrefetchText brings the long strings of some views into the cache, if their buffers are too large to be there. Reading only the
// ends of each lets many misses overlap, where a loop that compares the strings waits for one after another.
func PrefetchText(views []View, buffers [][]byte) {
	bytes := 0
	for i := 0; i < len(buffers) && bytes <= cachedTextBytes; i++ {
		bytes += len(buffers[i])
	}
	if bytes <= cachedTextBytes {
		return
	}
	var seen byte
	for _, view := range views {
		if n := view.Len(); n > MaxInline {
			text := buffers[uint32(view.Tail)][view.Tail>>32:]
			seen += text[0] + text[n-1]
		}
	}
	runtime.KeepAlive(seen)
}
