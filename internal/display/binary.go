package display

import (
	"encoding/base64"
	"fmt"
	"strconv"

	"github.com/glintdf/glint/columnar"
)

// A BinaryStyle is a way of writing a binary, named as the setting spark.sql.binaryOutputStyle names it.
type BinaryStyle string

// The binary styles, with what they make of the bytes of "ab".
const (
	BinaryAsText        BinaryStyle = "utf-8"        // ab
	BinaryAsNumbers     BinaryStyle = "basic"        // [97, 98]
	BinaryAsBase64      BinaryStyle = "base64"       // YWI
	BinaryAsHex         BinaryStyle = "hex"          // 6162
	BinaryAsDiscreteHex BinaryStyle = "hex_discrete" // [61 62]
)

// WithBinary returns the style with another way of writing binaries, unless that is empty.
func (s Style) WithBinary(binary BinaryStyle) Style {
	if binary != "" {
		s.binary = binary
	}
	return s
}

func (b BinaryStyle) append(dst []byte, value string) []byte {
	switch b {
	case BinaryAsNumbers:
		dst = append(dst, '[')
		for i := range len(value) {
			dst = strconv.AppendInt(Cast.appendComma(dst, i), int64(int8(value[i])), 10)
		}
		return append(dst, ']')
	case BinaryAsBase64:
		return base64.RawStdEncoding.AppendEncode(dst, columnar.AsBytes(value))
	case BinaryAsHex:
		return fmt.Appendf(dst, "%X", value)
	case BinaryAsDiscreteHex:
		return fmt.Appendf(dst, "[% X]", value)
	default:
		return append(dst, value...)
	}
}
