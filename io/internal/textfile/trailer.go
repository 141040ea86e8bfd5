package textfile

import (
	stdio "io"

	"github.com/glintdf/glint/internal/textcodec"
)

// A Trim returns the length of text without its trailer, such as a footer, if the file ends there. It
// returns 0 if the trailer may start sooner.
type Trim func(text []byte) int

// DropTrailer makes the chunks end before the file's trailer. A file that is read in ranges is shortened at
// once; in any other, what may prove to be the trailer is held back from each chunk.
func (k *Chunker) DropTrailer(trim Trim) error {
	if k.plain == nil {
		k.trim = trim
		return nil
	}
	size := k.plain.Size()
	for window := int64(lookahead); ; window *= 4 {
		from := max(size-window, k.start)
		tail := make([]byte, max(size-from, 0))
		if n, err := k.plain.ReadAt(tail, from); n < len(tail) {
			return err
		}
		if kept := trim(tail); kept > 0 || from == k.start {
			k.plain = stdio.NewSectionReader(k.plain, 0, from+int64(kept))
			return nil
		}
		if window >= textcodec.MaxRecordBytes {
			return tooLong(from)
		}
	}
}

// cutBeforeTrailer is the chunker's Cut, for the part of data that is surely no trailer.
func (k *Chunker) cutBeforeTrailer(data []byte, last bool) (int, *textcodec.Fault) {
	if k.trim == nil {
		return k.cut(data, last)
	}
	kept := k.trim(data)
	var overwritten [textcodec.Padding]byte
	saved := copy(overwritten[:], data[kept:])
	defer copy(data[kept:], overwritten[:saved])
	return k.cut(data[:kept], last)
}
