// Package pb has the messages of Spark Connect that Glint uses.
//
// Apache's Go client keeps its generated messages internal and has no way to send a plan built elsewhere, so
// connect.proto declares those that are needed. A test holds its numbers and types to the definitions in Spark's jar.
// The members of Spark's oneofs are plain fields here, which encode alike and are shorter to build.
package pb

//go:generate protoc --go_out=. --go_opt=paths=source_relative connect.proto
