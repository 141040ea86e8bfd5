package main

func Example() {
	main()
	// Output:
	// fetched 2 of 100 pages
	// +------+---------+
	// |    n |  square |
	// +------+---------+
	// | 1999 | 3996001 |
	// | 2000 | 4000000 |
	// +------+---------+
}
