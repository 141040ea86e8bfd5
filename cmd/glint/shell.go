package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peterh/liner"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/frame/engine/script"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/sql"
)

// shellRows keeps a careless SELECT * from filling the terminal and the memory.
const shellRows = 1000

// A shell reads statements from a terminal. An error ends only the statement.
type shell struct {
	*script.Runner
	editor  *liner.State
	stderr  io.Writer
	pending string // the lines of an unfinished statement
}

func runShell(runner *script.Runner, stderr io.Writer, silent bool) error {
	s := &shell{Runner: runner, editor: liner.NewLiner(), stderr: stderr}
	defer s.editor.Close()
	s.MaxRows = shellRows
	s.editor.SetCtrlCAborts(true)
	s.editor.SetMultiLineMode(true)
	s.editor.SetTabCompletionStyle(liner.TabPrints)
	s.editor.SetWordCompleter(s.complete)
	if !silent {
		fmt.Fprintln(stderr, "Glint SQL. End a statement with ; and leave with Ctrl-D. Tab completes names.")
		bar := frame.ProgressBar(stderr)
		s.Session.Runtime.OnProgress = func(p engine.Progress) { bar(frame.Progress(p)) }
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return s.loop()
	}
	history := filepath.Join(home, ".glint_history")
	if saved, err := os.ReadFile(history); err == nil {
		_, _ = s.editor.ReadHistory(bytes.NewReader(saved)) // a damaged file only shortens the history
	}
	return errors.Join(s.loop(), s.saveHistory(history))
}

func (s *shell) saveHistory(path string) error {
	var lines bytes.Buffer
	if _, err := s.editor.WriteHistory(&lines); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(withoutSecrets(lines.String())), 0o600)
}

// withoutSecrets drops the lines that have a secret. One that was only redacted might be recalled and run.
func withoutSecrets(history string) string {
	var kept strings.Builder
	for line := range strings.Lines(history) {
		if secret.Redact(line) == line {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func (s *shell) loop() error {
	for {
		prompt := "glint> "
		if s.pending != "" {
			prompt = "  ...> "
		}
		switch line, err := s.editor.Prompt(prompt); {
		case errors.Is(err, liner.ErrPromptAborted):
			s.pending = ""
		case errors.Is(err, io.EOF):
			fmt.Fprintln(s.stderr)
			return nil
		case err != nil:
			return err
		case s.pending == "" && slices.Contains([]string{"quit", "exit"}, strings.ToLower(strings.Trim(line, " ;"))):
			return nil
		default:
			s.accept(line)
		}
	}
}

// accept runs the statements that a line completes.
func (s *shell) accept(line string) {
	text := s.pending + line + "\n"
	whole := sql.Complete(text)
	if s.pending = text[whole:]; len(sql.Split(s.pending)) == 0 {
		s.pending = ""
	}
	if whole == 0 {
		return
	}
	s.editor.AppendHistory(oneLine(text[:whole]))
	if err := runInterruptibly(s.Runner, text[:whole]); errors.Is(err, context.Canceled) {
		fmt.Fprintln(s.stderr, "Cancelled.")
	} else if err != nil {
		fmt.Fprintln(s.stderr, err)
	}
}

// oneLine drops the comments and line breaks of a statement, for the history.
func oneLine(text string) string {
	var line strings.Builder
	end := 0
	for token := range lex.Tokens(text) {
		if token.Offset > end && line.Len() > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(strings.ReplaceAll(token.Text, "\n", `\n`))
		end = token.Offset + len(token.Text)
	}
	return line.String()
}
