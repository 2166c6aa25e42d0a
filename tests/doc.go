// Package tests checks what no one layer can: the layout, and the method as the core and the plugins carry it out together.
package tests
