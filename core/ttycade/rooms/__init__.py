"""Who is here and who plays whom, as ids and plain messages. There are no screens here."""
