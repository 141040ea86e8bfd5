package main

func Example() {
	main()
	// Output:
	// +----+
	// | id |
	// +----+
	// |  0 |
	// |  1 |
	// +----+
}
