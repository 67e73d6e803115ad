// Devserver serves the built site on this machine only, with the right types and compression.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/klauspost/compress/gzhttp"
)

func main() {
	folder := flag.String("dir", "dist", "the built site")
	port := flag.Int("port", 8080, "the port to listen on")
	flag.Parse()
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
	if err != nil {
		log.Fatalf("%v; choose another port with: make run PORT=8081", err)
	}
	fmt.Printf("GZSL Lab is at http://%s/ (Ctrl-C stops it)\n", listener.Addr())
	log.Fatal((&http.Server{Handler: handler(*folder), ReadHeaderTimeout: 10 * time.Second}).Serve(listener))
}

func handler(folder string) http.Handler {
	files := http.FileServer(http.Dir(folder))
	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache") // ask again, so that a rebuild shows at once
		files.ServeHTTP(w, r)
	}))
}
