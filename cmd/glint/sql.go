package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/frame/engine/script"
	"github.com/glintdf/glint/monitor"
	"github.com/glintdf/glint/sql"
	"github.com/glintdf/glint/sqlerr"
)

type sqlFlags struct {
	sessionFlags
	text, file, monitor, format string
	silent, timing              bool
}

func newSQLCommand() *cobra.Command {
	var f sqlFlags
	command := &cobra.Command{
		Use:   "sql",
		Short: "Run SQL from an argument, a file or standard input, or as a shell",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return f.run(command) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.text, "execute", "e", "", "run this `SQL`")
	flags.StringVarP(&f.file, "file", "f", "", "run the statements in `FILE`")
	flags.StringArrayVarP(&f.init, "init", "i", nil, "first run `FILE`, without printing its results")
	flags.StringArrayVar(&f.settings, "conf", nil, "change a setting: `KEY=VALUE`")
	flags.StringArrayVarP(&f.variables, "define", "d", nil, "replace ${NAME} in the SQL: `NAME=VALUE`")
	flags.StringVar(&f.database, "database", "", "use the database `NAME`")
	flags.BoolVarP(&f.silent, "silent", "S", false, "show no greeting or progress")
	flags.StringVar(&f.format, "format", "", "print results as `FORMAT`: "+strings.Join(script.Formats, ", ")+" (table on a terminal, else hive)")
	flags.BoolVar(&f.timing, "timing", false, "print the time that each statement took")
	flags.StringVar(&f.warehouse, "warehouse", "", "keep tables in `DIR`")
	flags.StringVar(&f.monitor, "monitor", "", "serve the monitoring page; --monitor=`ADDRESS` says where")
	flags.Lookup("monitor").NoOptDefVal = monitor.DefaultAddress
	command.MarkFlagsMutuallyExclusive("execute", "file")
	return command
}

func (f *sqlFlags) run(command *cobra.Command) error {
	runner := &script.Runner{Session: engine.New(), Format: "none", Out: command.OutOrStdout()}
	defer runner.Session.Close()
	format := cmp.Or(f.format, "hive")
	if f.format == "" && isTerminal(runner.Out) {
		format = "table"
	}
	if !slices.Contains(script.Formats, format) {
		return sqlerr.New(sqlerr.InvalidParameter, "There is no format `%s`.%s", format, sqlerr.Suggest(format, script.Formats))
	}
	if f.monitor != "" {
		security, shownPassword := passwordSecurity()
		page, err := startPage(f.monitor, security, runner.Session)
		if err != nil {
			return err
		}
		defer page.Close()
		fmt.Fprintf(command.ErrOrStderr(), "Monitor:  %s\nPassword: %s\n", page.URL(), shownPassword)
	}
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := f.prepare(ctx, runner); err != nil {
		return err
	}
	if runner.Format = format; f.timing {
		runner.Timings = command.ErrOrStderr()
	}
	switch {
	case command.Flags().Changed("execute"):
		return runner.Run(ctx, "", f.text)
	case command.Flags().Changed("file"):
		return runFile(ctx, runner, f.file)
	}
	stop() // Ctrl-C must be able to end a wait for input
	if isTerminal(command.InOrStdin()) {
		return runShell(runner, command.ErrOrStderr(), f.silent)
	}
	return runStream(runner, command.InOrStdin())
}

// runStream runs each statement as soon as it has arrived whole.
func runStream(runner *script.Runner, in io.Reader) error {
	var pending []byte
	for {
		pending = slices.Grow(pending, max(1<<16, len(pending)))
		n, readErr := in.Read(pending[len(pending):cap(pending)])
		pending = pending[:len(pending)+n]
		if readErr != nil && readErr != io.EOF {
			return readErr
		}
		whole := len(pending)
		if readErr == nil {
			if !slices.Contains(pending[whole-n:], ';') {
				continue
			}
			whole = sql.Complete(string(pending))
		}
		if err := runInterruptibly(runner, string(pending[:whole])); err != nil || readErr != nil {
			return err
		}
		pending = pending[whole:]
	}
}

// runInterruptibly lets Ctrl-C cancel a script, so that it removes its files.
func runInterruptibly(runner *script.Runner, text string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return runner.Run(ctx, "", text)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
