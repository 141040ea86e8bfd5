package main

func Example() {
	main()
	// Output:
	// calls: 2 => 1
	// +------------------+
	// | path             |
	// +------------------+
	// | hello-wide-world |
	// +------------------+
}
