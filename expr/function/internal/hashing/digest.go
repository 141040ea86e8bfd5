// Package hashing declares the checksums, digests and Spark's own hash functions.
package hashing

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash/crc32"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
)

// Family lists the hash functions.
var Family = function.Family{Name: "hash", Funcs: []*function.Func{checksum, md5Digest, sha1Digest, sha2Digest, murmur3Hash, xxHash}}

var oneBinary = []function.Param{function.Typed("bin", columnar.Binary)}

var checksum = &function.Func{
	Name:    "crc32",
	Params:  oneBinary,
	Doc:     "The CRC-32 of the bytes.",
	Example: function.Example{SQL: "crc32('hello world')", Want: "222957957"},
	Bind:    function.Returns(columnar.BigInt, texts.Measure(func(s string) int64 { return int64(crc32.ChecksumIEEE(columnar.AsBytes(s))) })),
}

var md5Digest = &function.Func{
	Name:    "md5",
	Params:  oneBinary,
	Doc:     "The MD5 digest of the bytes, in hexadecimal.",
	Example: function.Example{SQL: "md5('hello world')", Want: "5eb63bbbe01eeed093cb22bb8f5acdc3"},
	Bind: function.Returns(columnar.String, texts.Mapper(func(dst []byte, s string) []byte {
		sum := md5.Sum(columnar.AsBytes(s))
		return hex.AppendEncode(dst, sum[:])
	})),
}

var sha1Digest = &function.Func{
	Name:    "sha1",
	Aliases: []string{"sha"},
	Params:  oneBinary,
	Doc:     "The SHA-1 digest of the bytes, in hexadecimal.",
	Example: function.Example{SQL: "sha1('hello world')", Want: "2aae6c35c94fcfb415dbe95f408b9ce91ee846ed"},
	Bind: function.Returns(columnar.String, texts.Mapper(func(dst []byte, s string) []byte {
		sum := sha1.Sum(columnar.AsBytes(s))
		return hex.AppendEncode(dst, sum[:])
	})),
}

var sha2Digest = &function.Func{
	Name:    "sha2",
	Params:  []function.Param{oneBinary[0], function.Int("bits")},
	Doc:     "The SHA-2 digest of 224, 256 (or 0), 384 or 512 bits, in hexadecimal; null for any other length.",
	Example: function.Example{SQL: "sha2('hello world', 224)", Want: "2f05477fc24bb4faefd86517156dafdecec45b8ad3cf2522a563582b"},
	Bind: function.Returns(columnar.String, texts.Total(func(c *kernel.Call) *columnar.Vector {
		lengths := kernel.Values[int32](c, 1)
		return texts.Map(c, func(dst []byte, s string, row int) []byte {
			switch data := columnar.AsBytes(s); lengths[row] {
			case 224:
				return hex.AppendEncode(dst, new(sha256.Sum224(data))[:])
			case 0, 256:
				return hex.AppendEncode(dst, new(sha256.Sum256(data))[:])
			case 384:
				return hex.AppendEncode(dst, new(sha512.Sum384(data))[:])
			case 512:
				return hex.AppendEncode(dst, new(sha512.Sum512(data))[:])
			default:
				c.SetNull(row)
				return dst
			}
		})
	})),
}
