package remote_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/remote"
)

//nolint:testableexamples // It needs a cluster.
func ExampleConnect() {
	ctx := context.Background()
	session, err := remote.Connect(ctx, "sc://spark.example.com:15002")
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	if err := session.ReadParquet("s3a://shop/orders/").GroupBy("country").Count().Show(ctx); err != nil {
		fmt.Println(err)
	}
}

// What would answer differently on Spark is refused, until the session accepts that difference by its name.
//
//nolint:testableexamples // It needs a cluster.
func ExampleConnect_accept() {
	ctx := context.Background()
	session, err := remote.Connect(ctx, "sc://spark.example.com:15002", frame.Config("glint.remote.accept", "sample"))
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	sample := session.ReadParquet("s3a://shop/orders/").Sample(0.01, 42)
	if err := sample.Write().Mode(frame.Overwrite).Parquet(ctx, "s3a://shop/sample/"); errors.Is(err, remote.Refused) {
		fmt.Println("Spark would delete the old sample before it had the new one:", err)
	}
}
