package main

import (
	"time"

	"golang.org/x/sys/unix"
)

func processCPU() time.Duration { return readClock(unix.CLOCK_PROCESS_CPUTIME_ID) }

func threadCPU() time.Duration { return readClock(unix.CLOCK_THREAD_CPUTIME_ID) }

func readClock(id int32) time.Duration {
	var t unix.Timespec
	if err := unix.ClockGettime(id, &t); err != nil {
		panic(err) // Both clocks always exist.
	}
	return time.Duration(t.Nano())
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }
