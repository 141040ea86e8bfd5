package avro

// InMorselsOf calls run with files cut into ranges of the given size.
func InMorselsOf(size int64, run func()) {
	defer func(usual int64) { morselBytes = usual }(morselBytes)
	morselBytes = size
	run()
}
