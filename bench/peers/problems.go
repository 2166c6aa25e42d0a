package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
)

type problem struct {
	Text   string  `json:"text"`
	Answer float64 `json:"answer"`
}

// readProblems drops repeats, as ivfx would. SVAMP begins its question in Body, and GSM8K ends its answer in "#### 18".
func readProblems(path string) (problems []problem, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	seen := map[string]bool{}
	for records, number := json.NewDecoder(file), 1; records.More(); number++ {
		var record struct {
			Body, Question string
			Answer         any
		}
		if err := records.Decode(&record); err != nil {
			return nil, fmt.Errorf("%s, record %d: %w", path, number, err)
		}
		parts := strings.Split(fmt.Sprint(record.Answer), "#### ")
		answer, err := strconv.ParseFloat(strings.ReplaceAll(parts[len(parts)-1], ",", ""), 64)
		if err != nil || record.Question == "" {
			return nil, fmt.Errorf("%s, record %d: it needs a question, and an answer that is a number", path, number)
		}
		if text := strings.TrimSpace(record.Body + " " + record.Question); !seen[text] {
			seen[text], problems = true, append(problems, problem{text, answer})
		}
	}
	return problems, nil
}
