package sqlerr_test

import (
	"errors"
	"fmt"

	"github.com/glintdf/glint/sqlerr"
)

func ExampleError() {
	const query = "SELECT nane FROM users"
	cause := sqlerr.New(sqlerr.UnresolvedColumn+".WITH_SUGGESTION", "There is no column named `nane`.%s", sqlerr.Suggest("nane", []string{"id", "name"}))
	err := sqlerr.At(sqlerr.InSQL(query, 7), cause)

	fmt.Println(errors.Is(err, sqlerr.UnresolvedColumn))
	fmt.Println(err)
	// Output:
	// true
	// [UNRESOLVED_COLUMN.WITH_SUGGESTION] There is no column named `nane`. Did you mean `name`?
	// at line 1, column 8:
	// SELECT nane FROM users
	//        ^
}
