package main

func Example() {
	main()
	// Output:
	// +-------+
	// |    id |
	// +-------+
	// |  6000 |
	// | 12000 |
	// | 18000 |
	// +-------+
}
