package main

func Example() {
	main()
	// Output:
	// monday: 2 new, 0 updated
	// tuesday: 2 new, 1 updated
	// tuesday: 0 new, 3 updated
	// +----+------+-------+----------+---------+------------+
	// | id | user | cents | discount | channel | date       |
	// +----+------+-------+----------+---------+------------+
	// |  1 | ada  |  1150 |      100 | NULL    | 2026-06-01 |
	// |  3 | cy   |   400 |     NULL | NULL    | 2026-06-01 |
	// |  4 | cy   |   990 |       10 | app     | 2026-06-02 |
	// +----+------+-------+----------+---------+------------+
}
