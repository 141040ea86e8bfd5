// Host loads the plugin at the given path and shows its cell, as a notebook's kernel does.
package main

import (
	"fmt"
	"log"
	"os"
	"plugin"
	"strings"
)

func main() {
	loaded, err := plugin.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	cell, err := loaded.Lookup("Cell")
	if err != nil {
		log.Fatal(err)
	}
	shown := cell.(func() any)().(interface{ SimpleRender() map[string]any }).SimpleRender()
	fmt.Print(shown["text/plain"])
	if !strings.Contains(shown["text/html"].(string), ">2500000000<") {
		log.Fatal("the table lacks the sum of the first 50,000 odd numbers")
	}
}
