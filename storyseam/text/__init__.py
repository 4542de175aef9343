"""From running text to sentences, speakers' marks and token ids."""
