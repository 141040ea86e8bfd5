// Package xlsx reads and writes Excel workbooks. Importing it adds the format xlsx:
//
//	import _ "github.com/glintdf/glint/io/xlsx"
//
// Package excelize reads and writes what describes a workbook: its sheets, styles and properties. The cells are streamed
// here, since excelize gives their types only by loading a whole sheet, and cuts numbers to 15 digits when it writes them.
package xlsx

import "github.com/glintdf/glint/io/formats"

// Format is the format xlsx, for a program that gives it to one session with frame.Format.
var Format = formats.Format{Extensions: []string{".xlsx", ".xlsm"}, Read: newFormat, Write: newEncoding}

func init() { formats.Register("xlsx", Format) }
