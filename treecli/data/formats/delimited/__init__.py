"""CSV and its dialects, among them Orange's and C4.5's files."""
