// Package columnar holds Spark's types and the vectors that carry their values,
// laid out as in Apache Arrow.
//
// Programs need only the types. A [Schema] lists a frame's columns, each a [Field] with a [Type] such as [BigInt],
// [Decimal] or [Array]:
//
//	schema := columnar.Schema{{Name: "id", Type: columnar.BigInt}, {Name: "tags", Type: columnar.Array(columnar.String)}}
//
// The rest of the package is for those who write sources and operators.
//
// # Forms
//
// A [Vector] is flat, constant or dictionary-encoded. Code that wants slices
// calls [Vector.Flatten] and then [Values]; code that can profit from another
// form tests for it first.
//
// # Lifetimes
//
// Most vectors live in a worker's [Arena] or in a reader's buffers, and are
// valid only until the call that was handed them returns. Whoever keeps rows
// copies them into a [Builder]. The exception is a frozen vector, which belongs
// to the garbage collector and never changes: it may be kept, and its address
// may key a cache. No vector is modified after it has been handed on.
package columnar
