package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/glintdf/glint/cmd/glint/internal/thriftserver"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/frame/engine/script"
	"github.com/glintdf/glint/internal/endpoint"
	"github.com/glintdf/glint/monitor"
	"github.com/glintdf/glint/sqlerr"
)

type serveFlags struct {
	session                        sessionFlags
	listen, monitor                string
	readable, writable, ignored    []string
	noAuth, logQueries             bool
	certificate, key               string
	idleTimeout, resultTimeout     time.Duration
	statementTimeout, drainTimeout time.Duration
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve SQL to beeline, JDBC and PyHive, with a monitoring page",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return f.run(command) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.listen, "listen", thriftserver.DefaultAddress, "serve SQL at `ADDRESS`")
	flags.StringVar(&f.monitor, "monitor", monitor.DefaultAddress, "serve the monitoring page at `ADDRESS`, or not if it is off")
	flags.StringVar(&f.session.warehouse, "warehouse", "", "keep tables in `DIR`")
	flags.StringArrayVar(&f.writable, "allow", nil, "let clients read and write files in `DIR`")
	flags.StringArrayVar(&f.readable, "allow-read", nil, "let clients read files in `DIR`, which may also be the start of a web address")
	flags.StringArrayVar(&f.session.settings, "conf", nil, "change a setting: `KEY=VALUE`")
	flags.StringArrayVar(&f.ignored, "ignore-conf", nil, "ignore the setting `KEY` when a client gives it as it connects")
	flags.BoolVar(&f.noAuth, "no-auth", false, "ask for no password; only on loopback")
	flags.StringVar(&f.certificate, "tls-cert", "", "use TLS, with the PEM certificate in `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "read the certificate's key from `FILE`")
	flags.DurationVar(&f.idleTimeout, "idle-timeout", time.Hour, "close a connection that is idle this long")
	flags.DurationVar(&f.resultTimeout, "result-timeout", 10*time.Minute, "end a query whose rows are not fetched for this long")
	flags.DurationVar(&f.statementTimeout, "statement-timeout", 0, "end a statement that takes this long; 0 is no limit")
	flags.DurationVar(&f.drainTimeout, "drain-timeout", 25*time.Second, "after SIGTERM, give running statements this long")
	flags.BoolVar(&f.logQueries, "log-queries", false, "log each statement and its cost to standard error")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return command
}

func (f *serveFlags) run(command *cobra.Command) error {
	if f.idleTimeout <= 0 || f.resultTimeout <= 0 || f.statementTimeout < 0 || f.drainTimeout < 0 {
		return sqlerr.New(sqlerr.InvalidParameter, "A time-out must be positive.")
	}
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
	defer stop()
	terminated, stopListening := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stopListening()

	stderr := command.ErrOrStderr()
	log := slog.New(slog.NewTextHandler(stderr, nil))
	session := engine.New()
	defer session.Close()
	if err := f.configure(ctx, session, log); err != nil {
		return err
	}
	security, shownPassword, err := f.security()
	if err != nil {
		return err
	}
	listener, err := security.Listen(f.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	if f.monitor != "off" {
		page, err := startPage(f.monitor, security, session)
		if err != nil {
			return fmt.Errorf("%w\nMove the monitoring page with --monitor ADDRESS, or pass --monitor off", err)
		}
		defer page.Close()
		defer context.AfterFunc(terminated, page.Drain)()
		fmt.Fprintln(stderr, "Monitor: ", page.URL())
	}
	url := fmt.Sprintf("jdbc:hive2://%s/default", listener.Addr())
	if security.TLS != nil {
		url += ";ssl=true"
	}
	fmt.Fprintf(stderr, "Password: %s\nJDBC URL: %s\n", shownPassword, url)

	defer context.AfterFunc(terminated, func() {
		log.Info("draining", "timeout", f.drainTimeout)
		time.AfterFunc(f.drainTimeout, stop)
	})()
	server := &thriftserver.Server{
		Session: session, Security: security, IdleTimeout: f.idleTimeout, ResultTimeout: f.resultTimeout, IgnoredSettings: f.ignored,
		Draining: terminated.Done(), Log: log,
	}
	server.Serve(ctx, listener)
	return nil
}

// configure makes the session from which each client's is forked.
func (f *serveFlags) configure(ctx context.Context, session *engine.Session, log *slog.Logger) error {
	var options []frame.Option
	if f.statementTimeout > 0 {
		options = append(options, frame.Timeout(f.statementTimeout))
	}
	if f.logQueries {
		options = append(options, frame.LogQueries(log))
	}
	for _, option := range options {
		if err := engine.Option(option).Apply(session); err != nil {
			return err
		}
	}
	if err := f.session.prepare(ctx, &script.Runner{Session: session}); err != nil {
		return err
	}
	return session.Confine(engine.AllowedFolders{ReadOnly: f.readable, Writable: f.writable})
}

// security also returns what to print for the password.
func (f *serveFlags) security() (security endpoint.Security, shown string, _ error) {
	security, shown = passwordSecurity()
	if f.noAuth {
		security, shown = endpoint.Security{NoAuth: true}, "none"
	}
	if f.certificate != "" {
		pair, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return security, "", sqlerr.New(sqlerr.InvalidParameter, "Cannot use the certificate: %w.", err)
		}
		security.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	return security, shown, nil
}

// passwordSecurity also returns what to print: the password, unless the operator knows it.
func passwordSecurity() (_ endpoint.Security, shown string) {
	password, generated := endpoint.Password()
	if generated {
		return endpoint.Security{Password: password}, password
	}
	return endpoint.Security{Password: password}, "as in " + endpoint.PasswordVariable
}

// startPage serves the monitoring page of a session that is not in use yet.
func startPage(address string, security endpoint.Security, session *engine.Session) (*monitor.Page, error) {
	page, err := monitor.Start(monitor.Options{Address: address, Password: security.Password, NoAuth: security.NoAuth, TLS: security.TLS})
	if err != nil {
		return nil, err
	}
	return page, engine.Option(page.Watch()).Apply(session)
}
