// Plugin links frame as a notebook's kernel does, dynamically. Assembly that is not fit for that fails to build.
package main

import "github.com/glintdf/glint/frame"

// Cell returns what a notebook's cell would.
func Cell() any { return frame.Range(0, 100_000).Filter("id % 2 = 1").Select("sum(id)") }
