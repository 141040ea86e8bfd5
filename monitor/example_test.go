package monitor_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/monitor"
)

func Example() {
	page, err := monitor.Start(monitor.Options{Address: "127.0.0.1:0"}) // any free port
	if err != nil {
		log.Fatal(err)
	}
	defer page.Close()

	session, err := frame.NewSession(page.Watch()) // Its queries appear on the page.
	if err != nil {
		log.Panic(err)
	}
	defer session.Close()

	fmt.Println(strings.HasPrefix(page.URL(), "http://127.0.0.1:"), page.Password() != "")
	// Output: true true
}
