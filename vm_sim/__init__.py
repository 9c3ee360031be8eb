"""Balance analysis for One Piece: En route pour Grand Line."""
