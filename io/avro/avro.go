// Package avro reads and writes Avro's container files, with Spark's mapping of types. Importing it adds the format avro:
//
//	import _ "github.com/glintdf/glint/io/avro"
//
// Package github.com/twmb/avro has the schemas, the header and the codecs. Records are turned into columns here, with no Go value between.
package avro

import "github.com/glintdf/glint/io/formats"

// Format is the format avro, for a program that gives it to one session with frame.Format.
var Format = formats.Format{Extensions: []string{".avro"}, Read: newFormat, Write: newEncoding}

func init() { formats.Register("avro", Format) }
