// Command glint runs Spark SQL on local files: "glint sql -e 'SELECT 1'".
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	_ "time/tzdata" // so that time zones work on systems without a list of them

	"github.com/spf13/cobra"

	_ "github.com/glintdf/glint/io/avro"    // for the format avro
	_ "github.com/glintdf/glint/io/delta"   // for the format delta
	_ "github.com/glintdf/glint/io/iceberg" // for the format iceberg
	_ "github.com/glintdf/glint/io/orc"     // for the format orc
	_ "github.com/glintdf/glint/io/s3"      // for s3:// paths
	_ "github.com/glintdf/glint/io/web"     // for https:// paths
	_ "github.com/glintdf/glint/io/xlsx"    // for the format xlsx

	_ "github.com/glintdf/glint/logical/catalog/hive"        // for hive.metastore.uris
	_ "github.com/glintdf/glint/logical/catalog/icebergrest" // for an https:// glint.catalog.uri
)

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// run returns the exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	const interrupted = 130 // what a shell reports for Ctrl-C
	root := &cobra.Command{
		Use: "glint", Short: "Glint runs Spark SQL on local files.",
		SilenceUsage: true, SilenceErrors: true, CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.AddCommand(newSQLCommand(), newServeCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.Execute(); {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return interrupted
	default:
		fmt.Fprintln(stderr, err)
		return 1
	}
}
