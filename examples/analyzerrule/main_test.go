package main

func Example() {
	main()
	// Output:
	// +-------+-------+------+
	// | name  | email | peek |
	// +-------+-------+------+
	// | Amara | NULL  | NULL |
	// +-------+-------+------+
}
