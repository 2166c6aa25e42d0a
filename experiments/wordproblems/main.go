// Command wordproblems prints the quickstart's problems. Each takes one step of arithmetic
// and comes from one of a few templates: they demonstrate the method, and benchmark nothing.
//
//	go run ./experiments/wordproblems > experiments/wordproblems.jsonl
package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

const count = 800

var (
	people = strings.Fields("Ada Bo Cara Dan Emma Finn Gia Hugo Iris Jack Kim Leo Mia Noah Owen Rosa Sam Tess")
	things = strings.Fields("oranges buttons crayons cookies rocks tickets balloons toys candles plums seeds blocks")

	placeholder = regexp.MustCompile(`\b[A-Z]+\b`)
)

// In a template, SUM is A + B and PRODUCT is A × B.
var templates = []struct {
	text, answer string
	times        bool // A is a factor, so it stays small
}{
	{"WHO has A THINGS and gets B more. How many THINGS does WHO have now?", "SUM", false},
	{"WHO picks A THINGS and OTHER picks B. How many THINGS do they pick in all?", "SUM", false},
	{"WHO sold B THINGS and still has A. How many did WHO start with?", "SUM", false},
	{"OTHER owns B more THINGS than WHO. WHO owns A. How many does OTHER own?", "SUM", false},
	{"There are A THINGS in a jar. WHO puts in B more. How many are in the jar?", "SUM", false},
	{"WHO has SUM THINGS and gives B to OTHER. How many does WHO keep?", "A", false},
	{"WHO counts SUM THINGS and OTHER counts B. How many fewer does OTHER count?", "A", false},
	{"WHO needs SUM THINGS and already has B. How many are missing?", "A", false},
	{"After buying B THINGS, WHO has SUM. How many did WHO have before?", "A", false},
	{"One box held SUM THINGS. WHO took out B. How many are still in the box?", "A", false},
	{"WHO fills A boxes with B THINGS each. How many THINGS does WHO use?", "PRODUCT", true},
	{"WHO buys B THINGS every week. How many is that in A weeks?", "PRODUCT", true},
	{"OTHER has B times as many THINGS as WHO, who has A. How many does OTHER have?", "PRODUCT", true},
	{"WHO splits PRODUCT THINGS into B equal piles. How many are in each pile?", "A", true},
	{"WHO puts PRODUCT THINGS into bags of B. How many bags does WHO need?", "A", true},
	{"B THINGS cost PRODUCT cents. How many cents does WHO pay for one?", "A", true},
}

func main() {
	rng := rand.New(rand.NewPCG(1, 1))
	for seen := map[string]bool{}; len(seen) < count; {
		template, who := templates[rng.IntN(len(templates))], rng.Perm(len(people))
		a, b := 3+rng.IntN(28), 2+rng.IntN(8)
		if template.times {
			a = 2 + rng.IntN(8)
		}
		values := map[string]string{
			"WHO": people[who[0]], "OTHER": people[who[1]], "THINGS": things[rng.IntN(len(things))],
			"A": strconv.Itoa(a), "B": strconv.Itoa(b), "SUM": strconv.Itoa(a + b), "PRODUCT": strconv.Itoa(a * b),
		}
		question := placeholder.ReplaceAllStringFunc(template.text, func(name string) string { return values[name] })
		if !seen[question] {
			seen[question] = true
			fmt.Printf("{\"question\": %q, \"answer\": %s}\n", question, values[template.answer])
		}
	}
}
