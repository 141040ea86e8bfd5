package s3_test

import (
	"context"
	"fmt"
	"log"

	"github.com/glintdf/glint/frame"
	_ "github.com/glintdf/glint/io/s3"
)

// The import is all that a program needs for AWS. Another server also needs its endpoint.
//
//nolint:testableexamples // It needs a server.
func Example() {
	session, err := frame.NewSession(frame.Config("fs.s3a.endpoint", "http://127.0.0.1:8333"))
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	orders := session.ReadParquet("s3://shop/orders/")
	if err := orders.Write().PartitionBy("country").Parquet(context.Background(), "s3://shop/by-country"); err != nil {
		fmt.Println(err)
	}
}
