package rds

import (
	"slices"
	"strings"
	"time"
)

const week = 7 * 24 * time.Hour

// inWindow says whether a time is in a weekly window such as "sat:23:45-sun:00:15", which is in UTC.
func inWindow(window string, now time.Time) bool {
	from, to, _ := strings.Cut(window, "-")
	start, startOK := sinceSunday(from)
	end, endOK := sinceSunday(to)
	moment, _ := sinceSunday(now.UTC().Format("Mon:15:04"))
	return startOK && endOK && (moment-start+week)%week < (end-start+week)%week
}

func sinceSunday(moment string) (time.Duration, bool) {
	name, clock, _ := strings.Cut(strings.ToLower(moment), ":")
	day := slices.Index([]string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}, name)
	t, err := time.Parse("15:04", clock)
	return time.Duration((day*24+t.Hour())*60+t.Minute()) * time.Minute, day >= 0 && err == nil
}
