package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/glintdf/glint/frame/engine/script"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/sqlerr"
)

// sessionFlags say how a session starts, in either command.
type sessionFlags struct {
	init, settings, variables []string
	database, warehouse       string
}

// prepare applies the settings and runs the files of -i.
func (f *sessionFlags) prepare(ctx context.Context, runner *script.Runner) error {
	assignments := slices.Clone(f.settings)
	for _, variable := range f.variables {
		assignments = append(assignments, "hivevar:"+variable)
	}
	if f.warehouse != "" {
		assignments = append(assignments, config.WarehouseDir.Key()+"="+f.warehouse)
	}
	for _, assignment := range assignments {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return sqlerr.New(sqlerr.InvalidParameter, "`%s` needs a value after an equals sign.", strings.TrimPrefix(key, "hivevar:"))
		}
		if err := runner.Session.Set(key, value); err != nil {
			return err
		}
	}
	runner.Session.KeepSettings()
	if f.database != "" {
		if err := runner.Session.Use(ctx, f.database); err != nil {
			return err
		}
	}
	for _, path := range f.init {
		if err := runFile(ctx, runner, path); err != nil {
			return err
		}
	}
	return nil
}

func runFile(ctx context.Context, runner *script.Runner, path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return sqlerr.New(sqlerr.FailedReadFile, "Cannot read the script: %w.", err)
	}
	return runner.Run(ctx, path, string(text))
}
