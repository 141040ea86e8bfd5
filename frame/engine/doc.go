// Package engine takes a plan through the analyzer, the optimizer and the planner, and runs it.
// It is all that lies behind a frame.Session, and programs do not need to import it.
//
//	Runtime     formats, stores, catalogs, extensions and the cache; memory and workers
//	└ Session   settings, temporary views, functions and the current database
//	  └ Query   one analyzed plan, with the settings and the tables that it saw
//
// A program's session has a runtime to itself. A server's sessions share one.
// RunStatement hands each statement to the file of its family, such as view.go or insert.go.
package engine
