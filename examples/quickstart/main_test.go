package main

func Example() {
	main()
	// Output:
	// +---------+--------+--------+
	// | country |  total | orders |
	// +---------+--------+--------+
	// | Japan   |  531.5 |      3 |
	// | Nigeria |  250.0 |      1 |
	// | Brazil  | 145.25 |      1 |
	// +---------+--------+--------+
	// Japan leads with 531.50 from 3 orders.
}
