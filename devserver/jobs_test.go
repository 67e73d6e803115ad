package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"

	"gzsl/core/testkit"
)

// BenchmarkJobs times a fresh tab from choosing a folder's files to the result. A job
// is the query of a link to the Lab, or several with commas, of which the last is timed.
func BenchmarkJobs(bench *testing.B) {
	folder := testkit.BenchData(bench)
	for job := range strings.FieldsSeq(os.Getenv("GZSL_BENCH_JOBS")) {
		bench.Run(job, func(bench *testing.B) {
			for bench.Loop() {
				b := newTab(bench, nil)
				b.open("#/data")
				b.waitForText("#summary", "rows of") // the worker has started, and described the built-in example
				start := time.Now()
				b.chooseData(testkit.Must(filepath.Glob(filepath.Join(folder, "*.*")))...)
				for i, link := range strings.Split(job, ",") {
					evaluate[string](b, "location.hash = "+quote("#/lab?"+link))
					b.until(element("#method optgroup") + " && !" + element("#result"))
					pressed := time.Now()
					if i > 0 {
						start = pressed
					}
					bench.ReportMetric(b.run()[3], "H")
					bench.ReportMetric(time.Since(pressed).Seconds(), "s-from-Run")
					bench.ReportMetric(float64(time.Since(start)), "ns/op")
					b.waitFor("#plot-map") // the worker's last task
				}
				bench.ReportMetric(b.peakMegabytes(), "peak-MB")
			}
		})
	}
}

// peakMegabytes is that of the browser's largest process, where the system is Linux.
func (b *tab) peakMegabytes() (peak float64) {
	processes := testkit.Must(chromedp.CallBrowser(b.ctx, systeminfo.GetProcessInfo, cdp.Empty{}))
	for _, process := range processes.ProcessInfo {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.ID))
		if line := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); line != nil {
			peak = max(peak, testkit.Must(strconv.ParseFloat(string(line[1]), 64))*1024/1e6)
		}
	}
	return peak
}

// BenchmarkKernels runs the matrix product's own benchmark in Chromium, and passes on what that prints.
func BenchmarkKernels(bench *testing.B) {
	program := filepath.Join(buildFolder, "linalg.wasm")
	compile := exec.Command("go", "test", "-c", "-o", program, "../core/internal/linalg")
	compile.Env, compile.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	testkit.Check(bench, compile.Run())
	b := newTab(bench, func(site http.Handler) http.Handler {
		routes := http.NewServeMux()
		routes.Handle("/", site)
		routes.HandleFunc(subPath+"linalg.wasm", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, program) })
		return routes
	})
	b.open("#/data")
	fmt.Print(evaluate[string](b, `(async () => {
		const go = new Go(); let printed = "";
		go.argv = ["linalg", "-test.run=^$", "-test.bench=Product/float32"];
		fs.writeSync = (_, bytes) => { printed += new TextDecoder().decode(bytes); return bytes.length };
		await go.run((await WebAssembly.instantiateStreaming(fetch("linalg.wasm"), go.importObject)).instance);
		return printed;
	})()`))
	bench.SkipNow() // it has no time of its own
}
